import { bundle } from "../../scripts/bundle";

export default bundle({ entry: ["src/index.ts", "src/bin.ts"], fromRoot: ["schemas"] });
