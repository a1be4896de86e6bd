// Preloaded into each measured process: reports its peak resident size, in KiB, on descriptor 3.
process.on("exit", () => require("node:fs").writeSync(3, `${process.resourceUsage().maxRSS}`));
