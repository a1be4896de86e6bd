packages:
  - packages/*
verifyDepsBeforeRun: install
shellEmulator: true
updateNotifier: false
allowBuilds:
  esbuild: false
