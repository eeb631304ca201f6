<?xml version="1.0" encoding="UTF-8"?>
<tomcat-users xmlns="http://tomcat.apache.org/xml">
  <!-- <user username="example" password="unused"/> -->
  <role rolename="manager"/>
  <user username="ann" password="letmein" roles="manager"/>
  <user username="o'brien" password="24b8a2ef04090342$10$0ee45fcde9b63a7082b1abb69738eef080b8aaed986df42b177ab1d4619fc6b8" roles="manager"/>
  <user username="zora" password="929f17913c3a5f15$10$5d59c17a23aba87109af113d9b98a5c4bfc07c7b2fd8c88c32bf7be5980f81a8" roles="manager"/>
</tomcat-users>
