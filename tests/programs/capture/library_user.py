"""library_user.py LIBRARY SCENE: uses tests/capture/locked_library through ctypes."""
import ctypes
import sys
import threading

without_gil, with_gil = ctypes.CDLL(sys.argv[1]), ctypes.PyDLL(sys.argv[1])
without_gil.start()  # STARTS

if sys.argv[2] == "threads":
    worker = threading.Thread(target=lambda: [without_gil.work(0) for _ in range(200)])
    worker.start()
    while worker.is_alive():
        with_gil.glance()
elif sys.argv[2] == "generated":
    for number in range(100):
        exec(f"def größe{number}(): without_gil.work(1)\ngröße{number}()\ndel größe{number}")  # GENERATES
print("finished")
