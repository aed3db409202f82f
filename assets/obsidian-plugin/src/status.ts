import { type Plugin, setTooltip } from "obsidian";
import { copyLaunchLine } from "./commands";
import type { Status } from "./protocol";
import { attempt, notConnected, type Sidecar } from "./sidecar";

/** Shows the connection in the status bar. */
export function addStatusBar(plugin: Plugin, sidecar: Sidecar): void {
	const item = plugin.addStatusBarItem();
	item.addClass("vaultlink-status", "mod-clickable");
	plugin.registerDomEvent(item, "click", () => attempt(() => copyLaunchLine(sidecar)));
	const draw = () => {
		const { status } = sidecar;
		item.setText(`Vaultlink: ${summary(status)}`);
		item.dataset.state = status?.state === "ready" && status.agents > 0 ? "connected" : (status?.state ?? "off");
		setTooltip(item, [...details(status), ...(status ? ["Click to copy the launch line."] : [])].join("\n"), { placement: "top" });
	};
	sidecar.onStatus(draw);
	draw();
}

export function summary(status: Status | null): string {
	if (status?.state !== "ready") return status?.state ?? "off";
	return status.agents > 1 ? `${status.agents} agents` : `${status.agents || "no"} agent`;
}

export function details(status: Status | null): string[] {
	if (!status) return [notConnected];
	return [status.fault ?? `Serving on port ${status.port}.`, ...(status.notices ?? [])];
}
