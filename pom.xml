<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.parley</groupId>
  <artifactId>parley-parent</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Parley</name>
  <description>Service Broker's conversation model as a Jakarta EE resource adapter</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <modules>
    <module>api</module>
    <module>impl</module>
    <module>rar</module>
    <module>tools/console</module>
    <module>tools/cli</module>
    <module>tools/benchmarks</module>
    <module>ejb-samples</module>
    <module>arquillian-tests</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.reporting.outputEncoding>UTF-8</project.reporting.outputEncoding>

    <!-- Failsafe no longer reads skipTests itself. -->
    <skipITs>${skipTests}</skipITs>

    <antlr.version>4.13.2</antlr.version>
    <derby.version>10.16.1.1</derby.version>
    <payara.version>6.2025.10</payara.version>
    <protobuf.version>4.36.2</protobuf.version>

    <errorprone.options>-Xplugin:ErrorProne -XepExcludedPaths:.*/generated-(test-)?sources/.*</errorprone.options>
    <errorprone.source>${errorprone.options} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.parley -XepOpt:NullAway:UnannotatedSubPackages=dev.parley.impl.store.rows,dev.parley.impl.broker.shipping,dev.parley.impl.remote.wire,dev.parley.impl.script.grammar -XepOpt:NullAway:ExcludedFieldAnnotations=jakarta.annotation.Resource,jakarta.persistence.PersistenceContext,jakarta.ejb.EJB,picocli.CommandLine.Spec -XepOpt:NullAway:ExternalInitAnnotations=jakarta.persistence.Entity</errorprone.source>
    <errorprone.tests>${errorprone.options} -Xep:NullAway:OFF</errorprone.tests>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.parley</groupId>
        <artifactId>parley-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.parley</groupId>
        <artifactId>parley-impl</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>jakarta.platform</groupId>
        <artifactId>jakarta.jakartaee-api</artifactId>
        <version>10.0.0</version>
      </dependency>
      <dependency>
        <groupId>jakarta.resource</groupId>
        <artifactId>jakarta.resource-api</artifactId>
        <version>2.1.0</version>
      </dependency>
      <dependency>
        <groupId>jakarta.transaction</groupId>
        <artifactId>jakarta.transaction-api</artifactId>
        <version>2.0.1</version>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <version>4.4.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-failsafe-plugin</artifactId>
          <version>3.6.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>3.6.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.6.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-war-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <version>3.6.4</version>
        </plugin>
      </plugins>
    </pluginManagement>

    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <showWarnings>true</showWarnings>
          <annotationProcessorPaths>
            <path>
              <groupId>com.google.errorprone</groupId>
              <artifactId>error_prone_core</artifactId>
              <version>2.42.0</version>
            </path>
            <path>
              <groupId>com.uber.nullaway</groupId>
              <artifactId>nullaway</artifactId>
              <version>0.14.4</version>
            </path>
          </annotationProcessorPaths>
          <compilerArgs>
            <arg>-Xlint:all,-processing,-classfile,-path</arg>
            <arg>-Xdoclint:all/protected,-missing</arg>
            <arg>-Xdoclint/package:-dev.parley.impl.store.rows,-dev.parley.impl.broker.shipping,-dev.parley.impl.remote.wire,-dev.parley.impl.script.grammar,dev.parley,dev.parley.*</arg>
            <arg>-XDcompilePolicy=simple</arg>
            <arg>--should-stop=ifError=FLOW</arg>
          </compilerArgs>
        </configuration>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>${errorprone.source}</arg>
              </compilerArgs>
            </configuration>
          </execution>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>${errorprone.tests}</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <java>
            <palantirJavaFormat>
              <version>2.103.0</version>
            </palantirJavaFormat>
          </java>
        </configuration>
        <executions>
          <execution>
            <phase>validate</phase>
            <goals>
              <goal>check</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- For the edit-and-test loop: skips the formatter and the linter. -->
    <profile>
      <id>quick</id>
      <properties>
        <spotless.check.skip>true</spotless.check.skip>
        <errorprone.source>-proc:none</errorprone.source>
        <errorprone.tests>-proc:none</errorprone.tests>
      </properties>
    </profile>
    <!-- Builds without the tests, and ends by running ejb-samples/demo. -->
    <profile>
      <id>demo</id>
      <properties>
        <skipTests>true</skipTests>
        <spotless.check.skip>true</spotless.check.skip>
      </properties>
    </profile>
    <!-- The console in Chromium, which must be on the PATH with its driver. -->
    <profile>
      <id>browser</id>
      <modules>
        <module>tools/console-tests</module>
      </modules>
    </profile>
    <!-- Crashes and recovery on Payara Micro, WildFly and Open Liberty. -->
    <profile>
      <id>servers</id>
      <modules>
        <module>server-tests</module>
      </modules>
    </profile>
    <!-- The long form of the simulations and the stress test, and 100 kills of a loaded Payara Micro. -->
    <profile>
      <id>torture</id>
      <modules>
        <module>server-tests</module>
      </modules>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <systemPropertyVariables>
                <parley.simulation.seeds>10000</parley.simulation.seeds>
                <parley.stress.messages>200000</parley.stress.messages>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
