import { bundle } from "../../scripts/bundle";

export default bundle({ entry: ["src/index.ts", "src/node.ts"], platform: "neutral" });
