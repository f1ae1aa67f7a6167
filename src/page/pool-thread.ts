import Tinypool from "tinypool";
import { openInspector } from "./inspect.js";

export function ready(): void {}

export default (await openInspector(Tinypool.workerData)).inspect;
