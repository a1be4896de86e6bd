// A scripted judge. One that asks a model has the same shape: the prompt on stdin, and JSON on stdout.
import { text } from "node:stream/consumers";

const prompt = await text(process.stdin);
const failures = prompt.match(/^- .+: (failed|broken)\b.*/gm) ?? [];
const blamesRig = failures.length > 0 && failures.every((line) => /connection refused/i.test(line));

const verdict = failures.length === 0 || blamesRig ? "accept" : "reject";
console.log(JSON.stringify({ verdict, confidence: blamesRig ? "low" : "high" }));
