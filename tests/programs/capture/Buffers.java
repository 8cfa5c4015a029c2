import org.lwjgl.opencl.*;

/** Makes OpenCL calls from known lines. */
public class Buffers {
    public static void main(String[] arguments) throws Exception {
        CL.create();
        CLPlatform platform = CLPlatform.getPlatforms().get(0);
        CLContext context = CLContext.create(platform, platform.getDevices(CL10.CL_DEVICE_TYPE_ALL), null);
        CLMem buffer = CL10.clCreateBuffer(context, CL10.CL_MEM_READ_WRITE, 12345, null); // CREATES
        CL10.clReleaseContext(context); // RELEASES the buffer too, unasked.
    }
}
