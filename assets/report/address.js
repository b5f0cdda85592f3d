// The URL fragment is "#shot=NAME" for a shot. Any other fragment is the overview.
const shotPrefix = "#shot=";

const formatShotFragment = (name) => shotPrefix + encodeURIComponent(name);

// decodeEscapes leaves a malformed escape as it is, because a name may contain "%".
function decodeEscapes(text) {
  return text.replace(/(%[0-9a-f]{2})+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return escapes;
    }
  });
}

// listLinkedNames returns the names that fragment may mean, the most likely first, or none for the overview.
// Chat and mail programs decode a link, encode it a second time, or write a space as "+".
function listLinkedNames(fragment) {
  const text = fragment.replace(/^#shot%(25)?3D/i, shotPrefix);
  if (!text.startsWith(shotPrefix)) return [];
  const name = text.slice(shotPrefix.length);
  const decoded = decodeEscapes(name);
  return [decoded, name, decodeEscapes(name.replaceAll("+", " ")), decodeEscapes(decoded)].map((candidate) => candidate.normalize());
}
