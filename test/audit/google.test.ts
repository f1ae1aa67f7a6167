import { googleContract } from "../support/google-contract.js";

googleContract();
