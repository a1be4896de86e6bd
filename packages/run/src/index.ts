export { CHECKS_FILE } from "@evidence/host";
export {
  type Check,
  type Checks,
  type FinishedCheck,
  type Outcome,
  type Protection,
  reportingChecks,
  reportsOf,
  withoutChecksOf,
} from "./check";
export { lintChecks, loadChecks } from "./checks-file";
export { differingDependencies } from "./dependencies";
export { fixLoop, type Pass } from "./fix/loop";
export { FixersWork } from "./fix/memory";
export {
  breaches,
  type FileChange,
  forbiddenChanges,
  protectedFiles,
  withoutByProducts,
} from "./fix/protected";
export { importRun } from "./import-run";
export { formatAsProject, type Starter, starterChecks } from "./init";
export { HOOKS } from "./init/protect";
export { type Value, yamlLines } from "./init/yaml";
export { differingKeys } from "./keys";
export { lockFolder } from "./lock";
export { LOOP_VARIABLE, OutputFolder } from "./output-folder";
export { makeOwnFolder } from "./own-folder";
export { findDeclared } from "./reports";
export { type CheckRun, type RunContext, runChecks } from "./run-checks";
export { oneCommand } from "./typed-command";
