/**
 * The name of a build's cache, and of the lock that its open pages hold. With no build it is what all of a site's
 * names start with: caches belong to the origin, which other sites may share.
 * @param {string} scope  The address of the site's folder.
 */
export function cacheName(scope, build = "") {
  return `pastetree ${scope} ${build}`;
}
