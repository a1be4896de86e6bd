import { cp } from "node:fs/promises";
import { bundle } from "../../scripts/bundle";

export default {
  ...bundle({ entry: ["src/bin.ts"] }),
  async onSuccess() {
    const options = { recursive: true, filter: (path: string) => !path.endsWith("biome.json") };
    for (const data of ["conformance", "schemas"]) await cp(`../../${data}`, `dist/${data}`, options);
  },
};
