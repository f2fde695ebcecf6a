/** A small picture of a textured ground, seen from `cameraX`, with plain discs `{ x, y, radius }` in pixels. */
export function drawScene({ cameraX = 0, cameraY = 0, zoom = 1, discs = [], isPlain = false } = {}) {
  const [width, height] = [160, 90];
  const rgb = new Uint8Array(width * height * 3);
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const [x, y] = [(column - width / 2) / zoom + cameraX, (row - height / 2) / zoom + cameraY];
      const texture =
        35 * Math.sin(x / 4.3) * Math.cos(y / 3.7) +
        30 * Math.sin(x / 13 + y / 9) +
        25 * Math.cos(x / 21 - y / 17);
      const grey = 128 + (isPlain ? 0 : texture);
      const disc = discs.find((disc) => Math.hypot(column + 0.5 - disc.x, row + 0.5 - disc.y) < disc.radius);
      const stripe = disc && 50 * Math.sin((column - disc.x) / 2.5) * Math.cos((row - disc.y) / 2.5);
      rgb.set(disc ? [250, 110 + stripe, 0] : [grey, grey, grey], (row * width + column) * 3);
    }
  }
  return { width, height, rgb };
}
