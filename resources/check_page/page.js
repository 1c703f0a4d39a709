"use strict";
// Checks the token in the address's fragment against the room's keys. It follows output/signing/tokens.py, and
// words the claims as `stated` in features/exports/proofs.py does. Whatever a token holds is only ever set as text.

const room = JSON.parse(document.getElementById("room").textContent);
const words = room.words;
const TOKEN = /^(?:QR-Code:)?(?:https:\/\/[^#]*#)?(eyJ[\w-]*)\.([\w-]*)\.([\w-]*)$/;
const ALGORITHMS = {
  ES256: { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" },
  ES384: { name: "ECDSA", namedCurve: "P-384", hash: "SHA-384" },
  RS256: { name: "RSASSA-PKCS1-v1_5", hash: "SHA-256" },
};
const ASK = "Show the paper to the floor, who can check it against the room's records.";

// Base 64 has spare bits, so a changed last letter may stand for the same bytes. Only one spelling is read.
function bytesOf(text) {
  const padded = text.replace(/-/g, "+").replace(/_/g, "/").padEnd(Math.ceil(text.length / 4) * 4, "=");
  const binary = atob(padded);
  if (btoa(binary) !== padded) throw new SyntaxError("Not base 64");
  return Uint8Array.from(binary, (letter) => letter.charCodeAt(0));
}

const jsonOf = (text) => JSON.parse(new TextDecoder().decode(bytesOf(text)));

function tokenIn(text) {
  try {
    const [, header, payload, signature] = TOKEN.exec(text.replace(/\s|%0[AD]|%20/gi, ""));
    const signed = new TextEncoder().encode(`${header}.${payload}`);
    return { header: jsonOf(header), payload, signed, signature: bytesOf(signature) };
  } catch {
    return null;
  }
}

// The key decides the algorithm, never the token.
async function signerOf(token) {
  for (const key of room.keys.filter((each) => each.alg === token.header.alg)) {
    const algorithm = ALGORITHMS[key.alg];
    const imported = await crypto.subtle.importKey("spki", bytesOf(key.spki), algorithm, false, ["verify"]);
    if (await crypto.subtle.verify(algorithm, imported, token.signature, token.signed)) return key;
  }
  return null;
}

function when(seconds) {
  const style = { dateStyle: "long", timeStyle: "short", timeZone: room.timeZone };
  return new Intl.DateTimeFormat("en-GB", style).format(seconds * 1000);
}

async function verdictOn(text) {
  if (!text.trim()) {
    const why = "Point your phone's camera at the code on a slip, a letter or a receipt from this room.";
    return { kind: "unchecked", headline: "Check a paper", why };
  }
  const token = tokenIn(text);
  if (!token) {
    return { kind: "refused", headline: "✗ Not a valid code", why: "It is cut short, or damaged, or is no code from this room. Scan it again." };
  }
  if (!crypto.subtle) {
    return { kind: "unchecked", headline: "Not checked", why: "A browser checks a signature only if the page's address starts with https://." };
  }
  const key = await signerOf(token);
  if (!key && room.keys.some((each) => each.id === token.header.kid)) {
    return { kind: "refused", headline: "✗ Not genuine", why: `This code is not as the room signed it. ${ASK}` };
  }
  if (!key) {
    const why = `None of the keys that this room had on ${room.written} signed this code. It is from another room, or is forged, or its key is newer than this page. ${ASK}`;
    return { kind: "refused", headline: "✗ Not from this room's keys", why };
  }
  const claims = jsonOf(token.payload);
  if (key.lost === null) {
    const by = key.table ? `${room.name} (${key.table})` : room.name;
    const why = `${by} signed this code on ${when(claims.iat)}, by its own clock. Nothing in it has been changed.`;
    return { kind: "genuine", headline: "✓ Genuine", why: why[0].toUpperCase() + why.slice(1), claims };
  }
  const lost = `The room reported the key that signed this code as lost on ${when(key.lost)}`;
  if (!(claims.iat < key.lost)) {
    return { kind: "refused", headline: "✗ Not genuine", why: `${lost}, and the code was signed after that. ${ASK}` };
  }
  // Whoever has a lost key can write any date, and this page has no ledger to hold the code against.
  const why = `${lost}. The code says that it was signed before that, on ${when(claims.iat)}, but whoever has the key could write any date. ${ASK}`;
  return { kind: "doubtful", headline: "Cannot be confirmed here", why, claims };
}

function money(written, currency) {
  const parts = /^(-?)(\d+)\.(\d\d)$/.exec(written);
  if (!parts) return written.replace(/(^| )1 of/g, "$1all of");
  const [, minus, whole, cents] = parts;
  const prefix = /\p{L}$/u.test(currency) ? `${currency} ` : currency;
  return minus + prefix + whole.replace(/\B(?=(\d{3})+$)/g, ",") + (cents === "00" ? "" : `.${cents}`);
}

const party = (seat) => (Number(seat) ? `seat ${seat}` : "the house");
const partyOrPot = (seat) => (Number(seat) ? party(seat) : "the pot or the house");

function factsOf(claims) {
  const { agreement = {}, currency = "", paid = {}, held = {}, owed = [], released = {}, payment, totals = {} } = claims;
  const each = (amounts, word) => Object.entries(amounts).map(([seat, amount]) => `${money(amount, currency)} ${word} ${partyOrPot(seat)}`);
  const debt = ({ amount, debtor, creditor }) => `${money(amount, currency)} from ${party(debtor)} to ${party(creditor)}`;
  const isPaid = !owed.length && !Object.keys(held).length && claims.status !== "corrected";
  const facts = [
    [payment && words.payments[payment.state], payment ? [debt(payment)] : []],
    ["Released", each(released, "to")],
    [`Dispute ${claims.dispute}`, claims.stage ? [words.stages[claims.stage]] : []],
    ["The hand", claims.status ? [words.statuses[claims.status]] : []],
    [`Agreed to ${agreement.runs ?? 2} runs`, (agreement.yes ?? []).map(party)],
    ["Said no", (agreement.no ?? []).map(party)],
    [isPaid ? "Paid" : "Payout", each(paid, "to")],
    ["Held", each(held, "for")],
    ["Still owed", owed.map(debt)],
    ...Object.entries(words.totals).map(([name, label]) => [
      label,
      Object.entries(totals).filter(([, sums]) => name in sums).map(([sign, sums]) => money(sums[name], sign)),
    ]),
    ["Left out", claims.abridged ? [words.abridged] : []],
  ];
  return facts.filter(([, values]) => values.length);
}

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function show({ kind, headline, why, claims }) {
  const byId = (id) => document.getElementById(id);
  if (claims) {
    const title = words.sheets[claims.sheet].replace("{number}", () => claims.number);
    byId("title").textContent = claims.seat ? `${title}, seat ${claims.seat}` : title;
  }
  const facts = claims ? factsOf(claims) : [];
  byId("facts").replaceChildren(...facts.flatMap(([label, values]) => [element("dt", label), element("dd", values.join("\n"))]));
  byId("stated").hidden = byId("limits").hidden = !claims;
  byId("verdict").className = kind;
  byId("headline").textContent = headline;
  byId("why").textContent = why;
}

let latest = 0;

async function check(text) {
  const turn = ++latest;
  show({ kind: "unchecked", headline: "Checking…", why: "" }); // so that the last code's verdict is never taken for this one's
  try {
    const verdict = await verdictOn(text);
    if (turn === latest) show(verdict);
  } catch {
    if (turn === latest) show({ kind: "unchecked", headline: "Not checked", why: `This page could not read the code. ${ASK}` });
  }
}

const pasted = document.getElementById("pasted");
pasted.addEventListener("input", () => check(pasted.value).then(() => scrollTo(0, 0)));
addEventListener("hashchange", () => {
  pasted.value = "";
  check(location.hash.slice(1));
});
check(location.hash.slice(1));
