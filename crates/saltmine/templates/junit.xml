<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="saltmine">
{%- for (file, cases) in suites %}
  <testsuite name="{{ file|plain }}" tests="{{ cases.len() }}" failures="{{ Self::count(cases, "failure") }}" errors="{{ Self::count(cases, "error") }}" skipped="{{ Self::count(cases, "skipped") }}">
  {%- for (place, element) in cases %}
  {%- let entry = Entry::new(report, place.clone()) %}
    <testcase classname="{{ file|plain }}" name="{% if let Some(name) = entry.identity.name %}{{ name|plain }}{% else %}account {{ loop.index }}{% endif %}"
    {%- if let Some(element) = element %}>
      <{{ element }} message="{{ self.message(place, entry)|plain }}">{{ entry.fix.as_deref().unwrap_or_default()|lines }}</{{ element }}>
    </testcase>
    {%- else %}/>{% endif %}
  {%- endfor %}
  </testsuite>
{%- endfor %}
</testsuites>
