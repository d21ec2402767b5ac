const clamp = (number, least, most) => Math.max(least, Math.min(number, most));

/** Where a key moves a cursor in a list; undefined for a key that does not. */
function moved(key, at, length, pageLength) {
  const steps = {
    ArrowDown: 1,
    j: 1,
    PageDown: pageLength,
    End: Infinity,
    G: Infinity,
    ArrowUp: -1,
    k: -1,
    PageUp: -pageLength,
    Home: -Infinity,
    g: -Infinity,
  };
  return key in steps ? clamp(at + steps[key], 0, length - 1) : undefined;
}
