// An agent asks a tool for an order, and calls its task done. The tool's answer breaks its schema.
import { startRun } from "@evidence/pack";
import { z } from "zod";

const Order = z.object({
  id: z.string(),
  items: z.array(z.object({ sku: z.string(), quantity: z.number().int().positive() })),
});

const lookUpOrder = async (id) => ({ id, items: [{ sku: "tea", quantity: "two" }] });

const run = await startRun("agent.evidence", { run_id: "agent-1", title: "Order support" });
await run.addTest({
  id: "refund-order",
  status: "passed",
  steps: [{ id: "look-up-order", kind: "tool", output: await lookUpOrder("A-17"), schema: Order }],
});
await run.seal();
