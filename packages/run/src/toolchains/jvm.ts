import { gradle } from "./gradle";
import { maven } from "./maven";
import { mavenModules } from "./maven-modules";
import type { Toolchain } from "./toolchain";

export const jvm: Toolchain = {
  isUsed: (project) => [maven, gradle].some((tool) => tool.usual?.(project)),
  workspace: mavenModules,
  tools: [maven, gradle],
  tests: ["**/src/{test,*Test,testFixtures}/**"],
  extensions: ["java", "kt", "groovy", "scala"],
  testDetection: ['\\b(forName|startsWith|contains)\\("org\\.(junit|testng)'],
  suppressions: [
    "@(file:)?Suppress(Warnings|FBWarnings|Lint)?\\(",
    "//\\s*(NOPMD|NOSONAR|CHECKSTYLE[:.]\\s*OFF|ktlint-disable)",
    // JaCoCo leaves out what has it.
    "^\\s*@([\\w.]+\\.)?\\w*Generated(\\(|\\s|$)",
  ],
};
