// The kernels of four_kernels.cl, each with a common mistake of speed.
__kernel void saxpy(__global float *y, __global const float *x, __global const float *unused, int n) {
  int i = get_global_id(0) % 256 * (n / 256) + get_global_id(0) / 256;
  y[i] += 2.0f * x[i]; // uncoalesced-access
}
__kernel void matmul(__global float *c, __global const float *a, __global const float *b, int n) {
  int col = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}
__kernel void stencil(__global float *out, __global const float *in, __global const float *unused, int n) {
  __local float tile[16][16];
  int x = get_local_id(0), y = get_local_id(1), i = get_global_id(1) * n + get_global_id(0);
  tile[x][y] = in[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = 0.5f * (tile[x][y] + tile[x ^ 1][y]); // bank-conflict
}
__kernel void reduce(__global float *out, __global const float *in, __global const float *unused, int n) {
  __local float part[256];
  int l = get_local_id(0), i = get_global_id(0);
  part[l] = i < n ? in[i] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int s = 1; s < 256; s *= 2) {
    if (l % (2 * s) == 0) // divergent-branch
      part[l] += part[l + s];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (l == 0)
    out[get_group_id(0)] = part[0];
}
