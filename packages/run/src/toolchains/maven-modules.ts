// The modules of a Maven project.
import { posix } from "node:path";
import { matcher } from "@evidence/host";
import { mavenLine } from "./maven";
import type { Member, Workspace } from "./toolchain";

const elements = (names: string) => new RegExp(`<(${names})>(.*?)</\\1>`, "gs");
const textsOf = (xml: string, names: string) =>
  [...xml.matchAll(elements(names))].map(([, , text = ""]) => text.trim());
const without = (xml: string, names: string) => xml.replace(elements(names), "");

/** Its parent, dependencies and plugins. To manage an artifact's version is not to use it, but to import a BOM is. */
function artifactsIn(pom: string): string[] {
  const managed = textsOf(textsOf(pom, "dependencyManagement").join(""), "dependency");
  const boms = managed.filter((dependency) => textsOf(dependency, "scope").includes("import"));
  return textsOf(without(pom, "dependencyManagement|exclusions") + boms.join(""), "artifactId");
}

export const mavenModules: Workspace = {
  manifest: "pom.xml",
  testFile: "src/test/",
  isRunFromTop: true,
  compile: (project, member) => mavenLine(project, "test-compile", member),

  async members(project) {
    const pomAt = (folder: string) => project.text(`${folder}/pom.xml`).replace(/<!--.*?-->/gs, "");
    const modulesIn = (xml: string, folder: string) =>
      textsOf(textsOf(xml, "modules").join(""), "module").map((path) =>
        posix.join(folder, path.replace(/\/pom\.xml$/, ""), "."),
      );
    const found: Member[] = [];
    /** One that only a profile builds is idle. */
    function visit(folder: string, isIdle: boolean): void {
      const pom = pomAt(folder);
      const [name] = textsOf(without(pom, "parent|dependencies|build|profiles|reporting"), "artifactId");
      if (!name || found.some((member) => member.folder === folder)) return;
      found.push({ name, folder, uses: artifactsIn(pom), isIdle });
      for (const inner of modulesIn(without(pom, "profiles"), folder)) visit(inner, isIdle);
      for (const inner of modulesIn(pom, folder)) visit(inner, true);
    }
    visit(".", false);

    // A property in a name may stand for any text.
    const named = (artifact: string) =>
      artifact.includes("${")
        ? found.map(({ name }) => name).filter(matcher([artifact.replace(/\$\{.*\}/, "*")]))
        : artifact;
    const [top, ...modules] = found;
    const members = modules.map((one) => ({ ...one, uses: [...one.uses, ...(top?.uses ?? [])].flatMap(named) }));
    return members.length > 1 && !members.some(({ folder }) => folder.startsWith("..")) ? members : [];
  },
};
