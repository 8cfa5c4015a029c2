"""A box of water in OpenMM: about 25 short launches a step, which rely on lockstep on NVIDIA.   [STEPS [NANOMETRES]]"""
import sys
import time

import openmm
from openmm import app, unit

steps = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
side = float(sys.argv[2]) if len(sys.argv) > 2 else 5
field = app.ForceField("amber14/tip3p.xml")
water = app.Modeller(app.Topology(), [])
water.addSolvent(field, boxSize=openmm.Vec3(side, side, side) * unit.nanometer)
system = field.createSystem(water.topology, nonbondedMethod=app.PME, constraints=app.HBonds)
simulation = app.Simulation(water.topology, system, openmm.VerletIntegrator(0.001), openmm.Platform.getPlatformByName("OpenCL"))
simulation.context.setPositions(water.positions)


def energy() -> float:
    return simulation.context.getState(getEnergy=True).getPotentialEnergy().value_in_unit(unit.kilojoule_per_mole)


simulation.step(10)
early = energy()
began = time.perf_counter()
simulation.step(steps)
energy()
print("RESULT", time.perf_counter() - began, early)
