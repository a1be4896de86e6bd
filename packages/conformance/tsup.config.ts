import { bundle } from "../../scripts/bundle";

export default bundle({ entry: ["src/bin.ts"] });
