<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="shop">
  <testsuite name="checkout" tests="4" failures="0" errors="0" timestamp="2026-03-02T09:14:00Z" time="4.381">
    <testcase classname="checkout" name="charges a card @payments @critical" file="test/checkout.test.ts" line="12" time="1.284"/>
    <testcase classname="checkout" name="declines an expired card @payments" file="test/checkout.test.ts" line="31" time="0.912"/>
    <testcase classname="checkout" name="refunds an order @payments" file="test/checkout.test.ts" line="48" time="1.53"/>
    <testcase classname="checkout" name="emails a receipt" file="test/checkout.test.ts" line="66" time="0.655">
      <flakyFailure type="AssertionError" message="expected 1 message in the outbox, and found 0" time="2.004"/>
    </testcase>
  </testsuite>
  <testsuite name="shipping" tests="2" failures="0" errors="0" timestamp="2026-03-02T09:14:05Z" time="0.039">
    <testcase classname="shipping" name="is free above 50 euros" file="test/shipping.test.ts" line="7" time="0.012"/>
    <testcase classname="shipping" name="quotes a delivery date" file="test/shipping.test.ts" line="19" time="0.027"/>
  </testsuite>
</testsuites>
