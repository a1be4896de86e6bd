/** XML cannot hold the escape character, so runners spell it in several ways. */
const COLOR = /(?:\p{Cc}|&#(?:27|x0*1[bB]);|#x1B)\[[\d;]*m/gu;

export const withoutColor = (text: string): string => (text.includes("[") ? text.replace(COLOR, "") : text);
