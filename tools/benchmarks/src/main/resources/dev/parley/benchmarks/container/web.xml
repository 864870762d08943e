<?xml version="1.0" encoding="UTF-8"?>
<!-- Nothing is scanned: the archive also holds classes for the contenders that this server lacks. -->
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0" metadata-complete="true"/>
