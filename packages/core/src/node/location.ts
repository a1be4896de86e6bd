export const isUrl = (location: string): boolean => /^https?:\/\//i.test(location);

/** A path as it is, or a URL without the parts that carry credentials: its user, password, query and fragment. */
export function printableLocation(location: string): string {
  if (!/^[a-z][a-z\d+.-]+:\/\//i.test(location)) return location;
  const scheme = location.slice(0, location.indexOf("//") + 2);
  const url = URL.canParse(location) ? new URL(location) : undefined;
  // A password with a bare `/`, `?` or `#` in it is taken for a port and a path, so no part can be trusted.
  if (!url || (url.port !== "" && !url.username && location.includes("@"))) return `${scheme}…`;
  return `${scheme}${url.host}${url.pathname}`;
}
