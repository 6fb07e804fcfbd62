"""What the reader runs on in a browser, in place of OpenCV: NumPy, and the loops in `kernels/`."""
