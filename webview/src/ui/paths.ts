/** The agent may run on any system, so both separators count. */
export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** All before the last name, with its closing separator. */
export function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf(baseName(path)));
}

/** Paths outside the folder stay as they are. */
export function relativeTo(folder: string, path: string): string {
  const inside = path.startsWith(folder) && /^[\\/]./.test(path.slice(folder.length));
  return inside ? path.slice(folder.length + 1) : path;
}

export function withTilde(home: string | undefined, path: string): string {
  const underHome = home && (path === home || relativeTo(home, path) !== path);
  return underHome ? `~${path.slice(home.length)}` : path;
}
