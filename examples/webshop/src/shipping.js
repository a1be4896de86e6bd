/** What shipping costs, in cents. It is free from 50.00 up. */
export function shipping(total) {
  return total >= 5000 ? 0 : 495;
}
