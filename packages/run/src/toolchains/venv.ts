// Where a Python project's programs are, whether or not its environment is activated.
import type { Project } from "./project";

export const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg", "tox.ini"];

const MANAGERS = [
  { lock: "uv.lock", run: "uv run --frozen", add: "uv add --dev" },
  { lock: "poetry.lock", run: "poetry run", add: "poetry add --group dev" },
  { lock: "pdm.lock", run: "pdm run", add: "pdm add -d" },
  { lock: "Pipfile.lock", run: "pipenv run", add: "pipenv install --dev" },
];

const PYTHONS = [".venv/bin/python", ".venv\\Scripts\\python.exe", "venv/bin/python"];

/** The first way to start it that works here, or else the likeliest. `python -m` also finds code that is not installed. */
export function commandFor(project: Project, program: string): string {
  const answers = (command: string) => project.output(`${command} --version`) !== undefined;
  // Many systems have no `python`, and to be told so would not help.
  const system = answers("python") || !answers("python3") ? ["python", "python3"] : ["python3"];
  const ways = [
    ...MANAGERS.filter(({ lock }) => project.has(lock)).map(({ run }) => `${run} ${program}`),
    ...[...PYTHONS.filter((path) => project.has(path)), ...system].map((python) => `${python} -m ${program}`),
    program,
  ];
  return ways.find(answers) ?? ways[0] ?? program;
}

/** Installs a package where these words find their program. */
export function installFor(words: readonly string[], name: string): string {
  const [first = ""] = words;
  const manager = MANAGERS.find(({ run }) => run.startsWith(`${first} `));
  return `${manager?.add ?? `${/python[\d.]*(\.exe)?$/.test(first) ? `${first} -m ` : ""}pip install`} ${name}`;
}
