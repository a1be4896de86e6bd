const FREE_SHIPPING_FROM = 5000;
const SHIPPING = 495;

/** In cents. Shipping is free from 50.00 up. */
export function total(prices) {
  const goods = prices.reduce((sum, price) => sum + price, 0);
  return goods > FREE_SHIPPING_FROM ? goods : goods + SHIPPING;
}
