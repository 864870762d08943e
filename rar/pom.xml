<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.parley</groupId>
    <artifactId>parley-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>parley-rar</artifactId>
  <name>Parley resource adapter archive</name>
  <packaging>rar</packaging>

  <dependencies>
    <dependency>
      <groupId>dev.parley</groupId>
      <artifactId>parley-api</artifactId>
    </dependency>
    <!-- Optional keeps this jar and its libraries out of the archive, which gets their shaded copy. -->
    <dependency>
      <groupId>dev.parley</groupId>
      <artifactId>parley-impl</artifactId>
      <optional>true</optional>
    </dependency>

    <dependency>
      <groupId>jakarta.resource</groupId>
      <artifactId>jakarta.resource-api</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- Optional as well, or the libraries that it shares with parley-impl would no longer be. -->
    <dependency>
      <groupId>dev.parley</groupId>
      <artifactId>parley-test-support</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <finalName>parley</finalName>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
      </resource>
      <resource>
        <directory>${project.basedir}/..</directory>
        <targetPath>META-INF</targetPath>
        <includes>
          <include>LICENSE</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <!-- On Payara each class in a RAR hides the applications' own copy, so every library is moved under dev.parley. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/${project.build.finalName}/parley-impl-${project.version}.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes>
                  <exclude>dev.parley:parley-rar</exclude>
                  <exclude>dev.parley:parley-api</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <!-- With it go the service entries, which would make Woodstox every application's parser. -->
                    <exclude>%regex[META-INF/(?!versions/11/org/postgresql/).*]</exclude>
                    <exclude>module-info.class</exclude>
                    <exclude>**/*.proto</exclude>
                    <exclude>google/**</exclude>
                    <!-- Schemas are checked by the JDK's validator. -->
                    <exclude>com/ctc/wstx/msv/**</exclude>
                    <exclude>com/ctc/wstx/shaded/**</exclude>
                    <exclude>com/ctc/wstx/osgi/**</exclude>
                    <!-- JSON's numbers are never converted. -->
                    <exclude>com/fasterxml/jackson/core/internal/**</exclude>
                    <exclude>com/fasterxml/jackson/core/io/schubfach/**</exclude>
                    <exclude>org/postgresql/osgi/**</exclude>
                    <!-- The driver's cleaner for Java 8 pins its class loader from the common pool. Java 11's takes its place. -->
                    <exclude>org/postgresql/util/LazyCleanerImpl*</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>^META-INF/versions/11/org/postgresql/</pattern>
                  <shadedPattern>dev/parley/shaded/postgresql/</shadedPattern>
                  <rawString>true</rawString>
                </relocation>
                <relocation>
                  <pattern>com.google.protobuf.</pattern>
                  <shadedPattern>dev.parley.shaded.protobuf.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.antlr.v4.</pattern>
                  <shadedPattern>dev.parley.shaded.antlr.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.commons.</pattern>
                  <shadedPattern>dev.parley.shaded.commons.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.fasterxml.jackson.</pattern>
                  <shadedPattern>dev.parley.shaded.jackson.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.ctc.wstx.</pattern>
                  <shadedPattern>dev.parley.shaded.woodstox.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.codehaus.stax2.</pattern>
                  <shadedPattern>dev.parley.shaded.stax2.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.postgresql.</pattern>
                  <shadedPattern>dev.parley.shaded.postgresql.</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <manifestEntries>
                    <Implementation-Title>Parley</Implementation-Title>
                    <Implementation-Version>${project.version}</Implementation-Version>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-rar-plugin</artifactId>
        <version>3.0.0</version>
        <configuration>
          <includeJar>false</includeJar>
          <archive>
            <!-- Only WildFly reads this. Its recovery takes the names of XA resources from an interface in that module. -->
            <manifestEntries>
              <Dependencies>org.jboss.jboss-transaction-spi optional</Dependencies>
            </manifestEntries>
          </archive>
          <rarSourceDirectory>${project.build.outputDirectory}</rarSourceDirectory>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
            <configuration>
              <classesDirectory>${project.build.outputDirectory}</classesDirectory>
              <systemPropertyVariables>
                <parley.rar>${project.build.directory}/${project.build.finalName}.rar</parley.rar>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
