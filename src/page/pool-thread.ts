import Tinypool from "tinypool";
import { openInspector } from "./inspect.js";

export default (await openInspector(Tinypool.workerData)).inspect;
