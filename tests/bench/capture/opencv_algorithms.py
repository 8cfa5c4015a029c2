"""OpenCV's larger OpenCL algorithms. On PoCL, set OPENCV_OPENCL_DEVICE=:CPU:"""
import time

import cv2
import numpy as np

noise = np.random.default_rng(1).integers(0, 255, (480, 640), dtype="u1")
picture = cv2.normalize(cv2.GaussianBlur(noise, (0, 0), 2), None, 0, 255, cv2.NORM_MINMAX)


def work() -> list:
    left, right = cv2.UMat(picture), cv2.UMat(np.roll(picture, 2, 1))
    cv2.Canny(left, 30, 90).get()  # Its result varies from run to run on a GPU.
    results = [cv2.calcOpticalFlowFarneback(left, right, None, 0.5, 3, 15, 3, 5, 1.2, 0), cv2.createCLAHE().apply(left),
               cv2.StereoBM_create(32, 15).compute(left, right), cv2.integral(left), cv2.fastNlMeansDenoising(left),
               cv2.dft(cv2.UMat(picture.astype("f4"))), cv2.equalizeHist(left)]
    return [np.abs(result.get().astype("f8")).sum() for result in results] + [len(cv2.ORB_create().detect(left))]


work()
began = time.perf_counter()
for _ in range(10):
    result = work()
print("RESULT", time.perf_counter() - began, *result)
