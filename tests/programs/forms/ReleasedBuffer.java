import java.nio.IntBuffer;
import java.util.List;
import org.lwjgl.BufferUtils;
import org.lwjgl.opencl.*;

/** Launches a kernel with a released buffer, unless given "fixed". forms.h explains the comment. */
public class ReleasedBuffer {
    public static void main(String[] arguments) throws Exception {
        CL.create();
        CLPlatform platform = CLPlatform.getPlatforms().get(0);
        List<CLDevice> devices = platform.getDevices(CL10.CL_DEVICE_TYPE_ALL);
        CLContext context = CLContext.create(platform, devices, null);
        CLCommandQueue queue = CL10.clCreateCommandQueue(context, devices.get(0), 0, null);
        CLProgram program = CL10.clCreateProgramWithSource(context, "kernel void bump(global int* v) { v[0]++; }", null);
        CL10.clBuildProgram(program, devices.get(0), "", null);
        CLKernel kernel = CL10.clCreateKernel(program, "bump", null);
        IntBuffer values = BufferUtils.createIntBuffer(256);
        CLMem buffer = CL10.clCreateBuffer(context, CL10.CL_MEM_COPY_HOST_PTR, values, null);
        kernel.setArg(0, buffer);
        if (!arguments[0].equals("fixed"))
            CL10.clReleaseMemObject(buffer);
        try {
            // finds use-after-release error: 'bump'; argument 0 (v)
            CL10.clEnqueueTask(queue, kernel, null, null);
        } catch (OpenCLException refusal) {
            System.out.println(refusal.getMessage());
        }
        CL10.clFinish(queue);
        CL10.clReleaseContext(context); // LWJGL releases what the context holds.
    }
}
