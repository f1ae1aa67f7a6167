import { generateKeyPairSync, sign } from "node:crypto";

function der(tag, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const size = body.length;
  const length = size < 128 ? [size] : size < 256 ? [0x81, size] : [0x82, size >> 8, size & 255];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}

/** A self-signed `{ key, cert }` for a host name. Node can read certificates and cannot make them. */
export function selfSigned(host) {
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  const algorithm = der(0x30, der(6, [43, 101, 112]));
  const name = der(0x30, der(0x31, der(0x30, der(6, [85, 4, 3]), der(12, host))));
  const validity = der(0x30, der(0x17, "200101000000Z"), der(0x18, "21200101000000Z"));
  const subjectKey = publicKey.export({ type: "spki", format: "der" });
  const body = der(0x30, der(2, [1]), algorithm, name, validity, name, subjectKey);
  const certificate = der(0x30, body, algorithm, der(3, [0], sign(null, body, privateKey)));
  return {
    key: privateKey.export({ type: "pkcs8", format: "pem" }),
    cert: `-----BEGIN CERTIFICATE-----\n${certificate.toString("base64").replace(/.{64}(?=.)/g, "$&\n")}\n-----END CERTIFICATE-----\n`,
  };
}
