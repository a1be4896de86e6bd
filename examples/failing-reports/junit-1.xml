<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="shop">
  <testsuite name="cart" tests="3" failures="1" errors="0" timestamp="2026-03-03T09:14:00Z" time="0.091">
    <testcase classname="cart" name="adds an item @critical" file="test/cart.test.ts" line="8" time="0.042"/>
    <testcase classname="cart" name="removes the last item" file="test/cart.test.ts" line="17" time="0.018"/>
    <testcase classname="cart" name="keeps its total when the currency changes" file="test/cart.test.ts" line="26" time="0.031">
      <failure type="AssertionError" message="expected 21.59 to be 21.6">AssertionError: expected 21.59 to be 21.6
    at test/cart.test.ts:31:27</failure>
    </testcase>
  </testsuite>
  <testsuite name="search" tests="3" failures="0" errors="0" timestamp="2026-03-03T09:14:05Z" time="0.374">
    <testcase classname="search" name="finds a product by its name" file="test/search.test.ts" line="6" time="0.21"/>
    <testcase classname="search" name="suggests a spelling" file="test/search.test.ts" line="15" time="0.164"/>
    <testcase classname="search" name="ranks by distance" file="test/search.test.ts" line="24" time="0">
      <skipped message="needs the geocoder"/>
    </testcase>
  </testsuite>
</testsuites>
