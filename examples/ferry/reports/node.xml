<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testsuite name="the departure board" time="0.009000" disabled="0" errors="0" tests="3" failures="0" skipped="0">
		<testcase name="says Boarding 0 minutes ahead" time="0.006289" classname="test"/>
		<testcase name="says Boarding 15 minutes ahead" time="0.000349" classname="test"/>
		<testcase name="drops a ferry that has left (AC-001-2)" time="0.000274" classname="test"/>
	</testsuite>
	<!-- tests 3 -->
	<!-- suites 1 -->
	<!-- pass 3 -->
	<!-- fail 0 -->
	<!-- cancelled 0 -->
	<!-- skipped 0 -->
	<!-- todo 0 -->
	<!-- duration_ms 337.146841 -->
</testsuites>
