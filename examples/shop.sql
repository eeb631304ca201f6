CREATE TABLE customers (id int, login text, salt text, password text);
INSERT INTO customers VALUES (1, 'buyer', 'x7Qp', '3be7c4a8da1f608883c39790e9be1230');
INSERT INTO customers VALUES (2, 'manager', 'Lk2w', '4fb968fee99a277edc12e92da831a518');
