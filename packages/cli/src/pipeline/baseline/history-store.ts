import { folderStore, gitStore, type Store } from "@evidence/history";
import type { Repository } from "@evidence/host";
import { GIT_HISTORY } from "../../options/table";

/** The history that a user names with `git` or a folder's path. */
export const storeNamed = (name: string | undefined, repository: Repository): Store =>
  name === undefined || name === GIT_HISTORY ? gitStore(repository) : folderStore(name);
