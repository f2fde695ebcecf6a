const SUPPORTED_SYSTEMS = ['linux-x64', 'linux-arm64', 'darwin-arm64', 'win32-x64'];

export interface Platform {
  nodeVersion: string;
  os: string;
  arch: string;
}

/** One line if the native libraries have no binary for this system, else null. */
export function platformProblem({ nodeVersion, os, arch }: Platform): string | null {
  const [major = 0, minor = 0] = nodeVersion.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    return `Fovea needs Node 20.19 or later, and this is ${nodeVersion}.`;
  }
  if (SUPPORTED_SYSTEMS.includes(`${os}-${arch}`)) return null;
  return `Fovea runs on Linux (x64, arm64), macOS (Apple silicon) and Windows (x64), and this is ${os} on ${arch}.`;
}
