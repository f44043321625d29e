// Filled in by the build.

/** The build's name. */
declare const BUILD: string;

/** The hash of every file that is kept for use offline, by its path. */
declare const FILES: Record<string, string>;
