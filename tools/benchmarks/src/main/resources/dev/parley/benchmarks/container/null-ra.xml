<?xml version="1.0" encoding="UTF-8"?>
<connector xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.1" metadata-complete="true">
  <resourceadapter>
    <resourceadapter-class>dev.parley.benchmarks.nulladapter.NullResourceAdapter</resourceadapter-class>
    <inbound-resourceadapter>
      <messageadapter>
        <messagelistener>
          <messagelistener-type>dev.parley.benchmarks.nulladapter.NullListener</messagelistener-type>
          <activationspec>
            <activationspec-class>dev.parley.benchmarks.nulladapter.NullActivation</activationspec-class>
          </activationspec>
        </messagelistener>
      </messageadapter>
    </inbound-resourceadapter>
  </resourceadapter>
</connector>
