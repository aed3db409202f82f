// CodeMirror compares characters, and gives up on a long note with scattered changes.
// Comparing lines, and then the words of those that differ, is quicker and reads better.

import { Change, diff } from "@codemirror/merge";
import { type ChangeObject, diffLines, diffWordsWithSpace } from "diff";

// Each comparison costs the square of its differences, so past these it turns coarse.
const maxLines = 1500;
const maxWords = 300;

export function diffProse(a: string, b: string): readonly Change[] {
	const lines = diffLines(a, b, { maxEditLength: maxLines });
	if (!lines) return coarse(a, b);
	return ranges(lines).flatMap(({ fromA, toA, fromB, toB }) =>
		diffWords(a.slice(fromA, toA), b.slice(fromB, toB)).map((c) => new Change(fromA + c.fromA, fromA + c.toA, fromB + c.fromB, fromB + c.toB)),
	);
}

function diffWords(a: string, b: string): readonly Change[] {
	const words = a && b && diffWordsWithSpace(a, b, { maxEditLength: maxWords });
	return words ? ranges(words) : coarse(a, b);
}

function coarse(a: string, b: string): readonly Change[] {
	return diff(a, b, { scanLimit: 500 });
}

function ranges(parts: ChangeObject<string>[]): Change[] {
	const changes: Change[] = [];
	let [a, b] = [0, 0];
	for (const { added, removed, value } of parts) {
		const [fromA, fromB] = [a, b];
		if (!added) a += value.length;
		if (!removed) b += value.length;
		if (!added && !removed) continue;
		const last = changes.at(-1);
		const joined = last?.toA === fromA && last.toB === fromB ? changes.pop() : undefined;
		changes.push(new Change(joined?.fromA ?? fromA, a, joined?.fromB ?? fromB, b));
	}
	return changes;
}
