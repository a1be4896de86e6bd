export { fullId } from "./commit-id";
export { defaultFile, foldersToTop, spellingsOf } from "./files/default-file";
export { isDocs } from "./files/docs";
export { excluder, type Glob, matcher, parseGlob, selector } from "./files/glob";
export { isBinary, startOf } from "./files/lines";
export { asListed, onDisk } from "./files/names";
export * from "./files/ours";
export { defaultOutDir, expandGlob, isGlob, isPack, readsAsPack } from "./files/packs";
export {
  fromFolder,
  isAbsolute,
  isFile,
  isFolder,
  isInside,
  pathFrom,
  slashed,
  unescaped,
  upwardsFrom,
} from "./files/paths";
export { contentOf, readSchema, readWritten, sha256OfFile, textOf } from "./files/read";
export { scratchFolder, withScratch } from "./files/scratch";
export { missingShard } from "./files/shards";
export { rootOf, SourcePaths } from "./files/source-paths";
export { anyMatch, faultOf, type Match, matchFiles, walk, wouldMatch } from "./files/walk";
export { readApprovals } from "./forge/approvals";
export { CI_FILES, ciCommits, ciOf, isDefaultBranchPush, isPullRequest, pullRequestHead } from "./forge/ci";
export { codeOwnersPaths, parseCodeOwners } from "./forge/code-owners";
export { type KeptComment, keepComment } from "./forge/comment";
export { asMergeRequest, requestsOfRun } from "./forge/find-request";
export { type CiJob, targetRemote, thisJob } from "./forge/job";
export { MAX_COMMENT_LENGTH } from "./forge/limits";
export { forgeLinks } from "./forge/links";
export { FORGE_TOKENS, hasComments, hasForgeToken } from "./forge/pull-request";
export { markedApart } from "./git/attributes";
export { type Base, findBase, idOfBase, orLocalBase, proposedHead, refuseBaseCheckout } from "./git/base";
export { type BlobReader, blobReader, blobSizes } from "./git/blobs";
export { changeSince, textsSince } from "./git/change";
export { fetchBase, trustCheckout, withLogin } from "./git/ci-checkout";
export { CommitFiles, idsOnDisk } from "./git/commit-files";
export { filesBetween, versionsSince } from "./git/commits";
export { type Copy, copyTree, withCopy } from "./git/copy";
export { type Entries, FileRef, idOfEntry, isFileEntry } from "./git/file-ref";
export { fingerprintsSince } from "./git/fingerprints";
export { changeInPatch, changeToJudge } from "./git/given-patch";
export { ignoredFiles } from "./git/ignored";
export { leftOutFiles } from "./git/listings";
export { fetchTip, pushTip, untilSettled } from "./git/remote-ref";
export { Repository } from "./git/repository";
export { scratchIndex, storeTree } from "./git/scratch-index";
export { trunkOf } from "./git/trunk";
export { type ChangeWithTexts, textAt } from "./git/versions";
export { readWorkTree, type WorkTree } from "./git/work-tree";
export { KEPT_HEAD_BYTES, KEPT_TAIL_BYTES, MAX_CHANGE_BYTES, MAX_SHOWN_BYTES } from "./limits";
export { type Duration, parseDuration, parseTimeout, TIMEOUT_HINT } from "./process/duration";
export { type Ending, type Execution, execute, untilNextCommand } from "./process/execute";
export { Interrupt, interruptible } from "./process/interrupt";
export { askJudge, type JudgeReply } from "./process/judge";
export { CommandLog, Echo, excerptOf, KeptOutput, type Say } from "./process/output";
export { shellWords } from "./process/shell-words";
export { mayHoldSecret } from "./secrets/files";
export { findSecrets } from "./secrets/find";
export { maskerFor, maskerOf } from "./secrets/mask";
export { findPersonalData } from "./secrets/personal-data";
export { withoutSensitive } from "./secrets/source";
export type { Env, Tree } from "./tree";
