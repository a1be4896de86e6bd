const PROSE = /\.(md|markdown|rst|adoc)$/i;
const NOTICE = /(^|\/)(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTORS|CHANGELOG|CHANGES|NEWS)(-\w+)?(\.txt)?$/;
const IN_DOCS = /(^|\/)(docs?|documentation)\/.*\.(txt|mdx|html|png|jpe?g|gif|svg|webp|pdf)$/i;
/** What tests read is no docs, whatever its name, and neither is what a build does. */
const INPUT =
  /(^|\/)(_*(tests?|fixtures?|snapshots?)_*|spec|testdata)\/|(^|\/)(CMakeLists|[\w-]*requirements[\w-]*)\.txt$/i;

/** Whether a change to this file leaves the results of the tests as they are. */
export const isDocs = (path: string): boolean =>
  [PROSE, NOTICE, IN_DOCS].some((kind) => kind.test(path)) && !INPUT.test(path);
