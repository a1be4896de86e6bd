import { bundle } from "../../scripts/bundle";

export default bundle({ entry: ["src/index.ts"], fromRoot: ["schemas"] });
