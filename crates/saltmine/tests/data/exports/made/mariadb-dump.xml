<?xml version="1.0"?>
<mysqldump xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
<database name="app">
	<table_structure name="members">
		<field Field="bio" Type="text" Null="YES" Key="" Default="NULL" Extra="" Comment="" />
		<field Field="secret" Type="text" Null="YES" Key="" Default="NULL" Extra="" Comment="" />
		<field Field="id" Type="int(11)" Null="YES" Key="" Default="NULL" Extra="" Comment="" />
		<field Field="login" Type="text" Null="YES" Key="" Default="NULL" Extra="" Comment="" />
		<options Name="members" Engine="InnoDB" Version="10" Row_format="Dynamic" Rows="3" Avg_row_length="5461" Data_length="16384" Max_data_length="0" Index_length="0" Data_free="0" Create_time="2026-12-31 09:03:58" Update_time="2026-12-31 09:03:58" Collation="latin1_swedish_ci" Create_options="" Comment="" Max_index_length="0" Temporary="N" />
	</table_structure>
	<table_data name="members">
	<row>
		<field name="bio">it's a  back; slash
	tab, (paren) -- no comment /* */ $$ &quot;q&quot;</field>
		<field name="secret">$1$qVKSqFW8$.Nmy9ox1ih6C/mZfZypKa.</field>
		<field name="id">0</field>
		<field name="login">ann</field>
	</row>
	<row>
		<field name="bio">it's a  back; slash
	tab, (paren) -- no comment /* */ $$ &quot;q&quot;</field>
		<field name="secret">$1$/UGgqu7q$d.qK41TFBiLJYa8uuILSc.</field>
		<field name="id">1</field>
		<field name="login">o'brien</field>
	</row>
	<row>
		<field name="bio">it's a  back; slash
	tab, (paren) -- no comment /* */ $$ &quot;q&quot;</field>
		<field name="secret">$1$zuRBUbb4$F2MWKSQp7.BMaSzchJOtu0</field>
		<field name="id">2</field>
		<field name="login">zora</field>
	</row>
	</table_data>
</database>
</mysqldump>
