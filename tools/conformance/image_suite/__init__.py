"""The parts of the images suite: the model, the kernels and the cases."""
