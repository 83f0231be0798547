// The Mandelbrot set in fixed point, so that every device must give exactly the same picture.
// Neighbouring work-items leave the loop at different times.
kernel void mandelbrot(global uchar* steps, int limit) {
  const int column = get_global_id(0), row = get_global_id(1);
  const int cx = column * 160 - 8600, cy = row * 400 - 4600;
  int x = 0, y = 0, step = 0;
  for (; step < limit && x * x + y * y <= 4 << 24; ++step) {
    const int next_x = ((x * x - y * y) >> 12) + cx;
    y = ((x * y) >> 11) + cy;
    x = next_x;
  }
  steps[row * get_global_size(0) + column] = step;
}
